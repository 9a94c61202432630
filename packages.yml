packages: []
