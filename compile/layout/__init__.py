"""Step 3: find a document's blocks, sentences and tree, and cut it into chunks."""
