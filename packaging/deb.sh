#!/usr/bin/env bash
# Writes target/sheetwright_VERSION_ARCH.deb. Give it a release binary, or it builds one. It needs dpkg-dev.
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")/.." && pwd)
program=$(realpath -m "${1:-$root/target/release/sheetwright}")
[ $# -gt 0 ] || cargo build --release --locked --manifest-path "$root/Cargo.toml"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/sheetwright
share=$tree/usr/share
put() { install -Dm644 "$1" "$share/$2"; }

install -Dm755 "$program" "$tree/usr/bin/sheetwright"
put "$root/packaging/sheetwright.desktop" applications/sheetwright.desktop
put "$root/packaging/sheetwright.xml" mime/packages/sheetwright.xml
put "$root/packaging/sheetwright.svg" icons/hicolor/scalable/apps/sheetwright.svg
put <("$program" completions bash) bash-completion/completions/sheetwright
put <("$program" completions zsh) zsh/vendor-completions/_sheetwright
put <("$program" completions fish) fish/vendor_completions.d/sheetwright.fish
"$program" manual "$share/man/man1"
gzip -9n "$share"/man/man1/*
(cd "$root" && put <(tail -n +1 templates/*/NOTICE.md notices/fonts/*) doc/sheetwright/copyright)
cp -r "$root/README.md" "$root/docs" "$share/doc/sheetwright"

version=$("$program" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O "$tree/usr/bin/sheetwright" | cut -d= -f2-)
mkdir "$tree/DEBIAN"
# The window's libraries are loaded when it opens, so dpkg-shlibdeps cannot see them.
cat >"$tree/DEBIAN/control" <<CONTROL
Package: sheetwright
Version: $version
Architecture: $architecture
Maintainer: The Sheetwright project
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: $linked, libfontconfig1, libx11-6, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0, libegl1, libgl1
Recommends: mesa-vulkan-drivers | vulkan-icd, libwayland-client0, xdg-desktop-portal | zenity, xdg-utils
Suggests: fonts-noto-core, fonts-noto-cjk
Section: games
Priority: optional
Description: character-sheet and form builder for any tabletop game
 Game masters design sheets without programming, players fill them in and
 play from them, and anyone prints them. Every number explains itself.
CONTROL
mkdir -p "$root/target"
dpkg-deb --root-owner-group --build "$tree" "$root/target/sheetwright_${version}_$architecture.deb"
