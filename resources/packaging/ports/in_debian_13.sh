#!/usr/bin/env bash
# in_debian_13.sh COMMAND…: runs a command on a copy of the checkout in a Debian 13 root, which is made on first use.
# Debian 12's Emscripten has neither coroutines nor range algorithms. Needs root, debootstrap and rsync.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
system=/var/cache/attnlab/debian-13

if [[ ! -e $system/.complete ]]; then
    echo "run: making a Debian 13 root in $system" >&2
    mkdir -p "$system"
    debootstrap --variant=minbase trixie "$system" >"$system.log" || { tail "$system.log" >&2 && exit 1; }
    touch "$system/.complete"
fi
for file in /etc/resolv.conf /etc/hosts; do
    [[ ! -e $file ]] || cp --dereference "$file" "$system/etc/"
done

# A copy and not a mount, so that deleting the root can never reach the checkout.
mkdir -p "$system$checkout/build"
rsync --recursive --links --perms --checksum --delete --exclude='/build*/' --exclude=/.git "$checkout/" "$system$checkout/"

propagation=private
mountpoint --quiet / || propagation=unchanged # inside another chroot
unshare --pid --kill-child --mount-proc="$system/proc" --propagation "$propagation" \
    chroot "$system" env --chdir="$checkout" --unset=XDG_CACHE_HOME --unset=TMPDIR HOME=/root LC_ALL=C.UTF-8 \
    PATH=/usr/sbin:/usr/bin "$@"

# The results come back to the checkout's own build folder, and belong to its owner.
rsync --archive --mkpath --chown="$(stat -c %u:%g "$checkout")" --delete --filter='protect /*' \
    --include='/web/***' --include='/attnlab-*' --exclude='*' "$system$checkout/build/" "$checkout/build/"
