"""The dashboard: pages rendered on the server, with charts as SVG."""
