"""Citation records: reading, writing and duplicate matching. Imports no Django."""
