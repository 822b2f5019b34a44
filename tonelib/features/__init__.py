"""Features: quick arithmetic on measurements. They never look at a tone label."""
