# Publishes the page. First, under Settings → Pages, set the source to "GitHub Actions".
name: Publish the page

on:
  workflow_dispatch:
    inputs:
      questions:
        description: A file of your own problems in this repository, such as week4.toml (optional)
        type: string

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: pip install .
      - run: exactbeta site --out _site ${QUESTIONS:+--questions "$QUESTIONS"}
        env:
          QUESTIONS: ${{ inputs.questions }}
      - uses: actions/upload-pages-artifact@v5

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - id: published
        uses: actions/deploy-pages@v5
