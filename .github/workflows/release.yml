# When a release is published: attaches the three packages to it, and puts the browser's version on GitHub Pages.
# In the repository's settings, Pages must have GitHub Actions as its source, and allow tags in its environment.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:13
    timeout-minutes: 120
    strategy:
      matrix:
        include:
          - {name: debian, command: ./run package, files: build/attnlab_*.deb}
          - {name: windows, command: ./run package windows, files: build/attnlab-*-windows*}
          - {name: web, command: ./run package web, files: build/attnlab-*-web.zip}
    env:
      ATTNLAB_WEB_ADDRESS: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.name }}
          path: ${{ matrix.files }}
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: package-*
          merge-multiple: true
          path: packages
      - name: Attach the packages
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload "$GITHUB_REF_NAME" packages/* --clobber --repo "$GITHUB_REPOSITORY"
      - run: unzip -q packages/attnlab-*-web.zip
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web
      - id: pages
        uses: actions/deploy-pages@v4
