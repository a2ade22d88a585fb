# `make hooks` turns these on. They use the tools in .venv, so their versions are those of `make lint`.
exclude: /fixtures/
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: Ruff
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: Ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: spelling
        name: Spelling
        entry: .venv/bin/codespell
        language: system
        types: [markdown]
      - id: frontend
        name: ESLint and tsc
        entry: make lint-frontend
        language: system
        files: ^frontend/
        pass_filenames: false
      - id: client
        name: API client
        entry: make client
        language: system
        files: ^backend/pmemdash/.*\.py$
        pass_filenames: false
