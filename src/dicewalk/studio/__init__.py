"""The browser app. It computes nothing: worker processes call the library and render its views."""
