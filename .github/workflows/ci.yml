name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The sandbox's tests need user namespaces and mounts.
      options: --privileged --volume /tmp
    timeout-minutes: 90
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns || true
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
