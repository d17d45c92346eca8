"""The lanes' step loop as WebAssembly, with one lane, and a trial as the memory that it runs on."""
