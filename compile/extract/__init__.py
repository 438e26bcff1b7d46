"""Step 4: get claims for each chunk, from a model, from its sentences or from a file."""
