name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/package
      - run: test "$(build/release/homeroom --version)" = "homeroom ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: deb
          path: build/package/*.deb

  try:
    needs: package
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The demo's sandbox needs user namespaces and mounts.
      options: --privileged
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: deb
      - run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns || true
      - run: apt-get update && apt-get install -y --no-install-recommends ./homeroom_*.deb
      - run: homeroom demo

  publish:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: deb
      - run: sha256sum homeroom_*.deb > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" homeroom_*.deb SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
