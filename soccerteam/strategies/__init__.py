"""Decision making: plan execution, positioning, the on-ball action search and set plays."""
