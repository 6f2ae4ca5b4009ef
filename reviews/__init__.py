"""Reviews, members, access, criteria, imports and citations."""
