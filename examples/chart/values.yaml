# The sandbox runs no containers: an image's name says what its pod does (tests/sandbox/images.go).
web: registry.example/slow:1
migrate: registry.example/healthy:1
cache: registry.example/healthy:1
