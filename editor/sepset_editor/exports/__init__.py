"""What the editor writes besides its own file: drawings, results and other formats."""
