"""The store's format. The modules that read it for the runtime never import pyarrow."""
