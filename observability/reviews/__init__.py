"""1:1 reviews, and the findings that they and the fleet page rest on."""
