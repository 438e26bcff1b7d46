"""Step 1: turn files and folders into a stream of documents."""
