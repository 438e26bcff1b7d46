"""The runtime that applications embed. It needs only the plain install, and never writes."""
