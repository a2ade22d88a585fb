version: 2
updates:
  - package-ecosystem: pip
    directory: /requirements
    schedule: { interval: weekly }
    groups:
      python: { update-types: [minor, patch] }

  - package-ecosystem: npm
    directory: /frontend
    schedule: { interval: weekly }
    groups:
      frontend: { update-types: [minor, patch] }

  - package-ecosystem: docker
    directory: /
    schedule: { interval: monthly }

  - package-ecosystem: docker-compose
    directory: /
    schedule: { interval: monthly }
    ignore:
      # A new major version cannot read the data of the old one.
      - dependency-name: postgres
        update-types: ["version-update:semver-major"]

  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
    groups:
      actions: { patterns: ["*"] }
