"""What the owner does to readback itself: check it, install it, export it, make it forget."""
