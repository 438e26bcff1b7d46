"""Step 5: find each quote in its source, and refuse quotes and claims that alter its meaning."""
