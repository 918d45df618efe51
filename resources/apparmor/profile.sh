#!/bin/sh
# Usage: sudo sh profile.sh install|remove
# Installs the profile beside this script where it is needed and fits, and takes it away everywhere else.
name=ralph-studio-bwrap
source="$(dirname "$0")/$name"
folder=/etc/apparmor.d
target="$folder/$name"
restriction=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
PATH="$PATH:/usr/sbin:/sbin"

# An image that is being built shares its kernel with another system.
is_live() {
  ! ischroot 2>/dev/null && apparmor_status --enabled 2>/dev/null
}

# With two profiles for one program, AppArmor applies neither, which breaks bubblewrap for everything that uses it.
other_profile() {
  for file in "$folder"/*; do
    case "$file" in "$target" | *.dpkg-* | *~) continue ;; esac
    [ -f "$file" ] && [ ! -e "$folder/disable/${file##*/}" ] || continue
    grep -lE '^(profile[[:space:]]+([^[:space:]]+[[:space:]]+)?)?"?[/@][^[:space:]]*/bwrap"?[[:space:]].*\{' "$file" && return 0
  done
  return 1
}

remove() {
  [ -e "$target" ] || return 0
  if is_live; then apparmor_parser --remove "$target"; fi
  rm -f "$target"
}

install() {
  if [ ! -e "$restriction" ] || [ ! -d "$folder" ]; then
    remove
  elif other=$(other_profile); then
    echo "$other is already a profile for bubblewrap, so $name is not installed."
    remove
  elif ! apparmor_parser --skip-kernel-load --skip-cache "$source" >/dev/null 2>&1; then
    echo "This version of AppArmor cannot read $name, so it is not installed."
    remove
  else
    cp -f "$source" "$target" || return 1
    if is_live; then apparmor_parser --replace --skip-cache "$target"; fi
  fi
}

case "$1" in
  install | remove) "$1" ;;
  *) echo "Usage: sudo sh $0 install|remove" >&2 && exit 2 ;;
esac
