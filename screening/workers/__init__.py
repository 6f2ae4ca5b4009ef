"""Job handlers. Only workers import these: they bring scikit-learn and, for vectors, torch."""
