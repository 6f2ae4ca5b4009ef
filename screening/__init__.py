"""The queue, decisions, consensus, rankings, recall and the library."""
