"""The four statements about recall: forecast, stopping test, audit and control set."""
