//! The window, driven by the names that a screen reader would say.
