apiVersion: v2
name: store
description: The chart of the manual's task pages.
version: 1.0.0
