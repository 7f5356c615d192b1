#!/usr/bin/env bash
# Installs the system packages that are missing, and says which.
# Usage: setup.sh GROUP...   where a group is server, desktop, test or bench
set -euo pipefail

# Columns: group, how to tell that it is there, and its packages for apt-get, dnf, pacman and brew.
# A dash means that the system has it already or has no use for it.
readonly NEEDS='
server   program:git         git                     git                             git                git
server   header:stdio.h      gcc,libc6-dev           gcc                             gcc                -
desktop  program:pkg-config  pkg-config              pkgconf-pkg-config              pkgconf            -
desktop  header:GL/gl.h      libgl1-mesa-dev         mesa-libGL-devel                mesa               -
desktop  header:X11/Xcursor/Xcursor.h        libxcursor-dev    libXcursor-devel      libxcursor         -
desktop  header:X11/extensions/Xrandr.h      libxrandr-dev     libXrandr-devel       libxrandr          -
desktop  header:X11/extensions/Xinerama.h    libxinerama-dev   libXinerama-devel     libxinerama        -
desktop  header:X11/extensions/XInput2.h     libxi-dev         libXi-devel           libxi              -
desktop  header:X11/extensions/xf86vmode.h   libxxf86vm-dev    libXxf86vm-devel      libxxf86vm         -
test     program:npm         nodejs,npm              nodejs,npm                      nodejs,npm         node
test     program:ps          procps                  procps-ng                       procps-ng          -
test     program:ip          iproute2                iproute                         iproute2           -
test     program:curl        curl                    curl                            curl               -
test     program:perl        perl                    perl                            perl               -
test     program:Xvfb        xvfb,libgl1-mesa-dri    xorg-x11-server-Xvfb,mesa-dri-drivers  xorg-server-xvfb  -
test     program:xdotool     xdotool                 xdotool                         xdotool            -
test     program:xclip       xclip                   xclip                           xclip              -
test     program:tmux        tmux                    tmux                            tmux               tmux
test     program:vim         vim                     vim-enhanced                    vim                vim
test     program:less        less                    less                            less               less
test     program:htop        htop                    htop                            htop               htop
test     program:setsid      util-linux              util-linux                      util-linux         -
test     program:systemd-analyze  systemd            systemd                         systemd            -
test     font:NotoSansCJK    fonts-noto-cjk          google-noto-sans-cjk-fonts      noto-fonts-cjk     -
test     font:ColorEmoji     fonts-noto-color-emoji  google-noto-color-emoji-fonts   noto-fonts-emoji   -
bench    program:c++         g++                     gcc-c++                         gcc                -
bench    program:python3     python3                 python3                         python             python
'

present() {
  local name=${1#*:}
  case $1 in
    program:*) command -v "$name" ;;
    header:*) echo "#include <$name>" | cc -E - ;;
    font:*) find /usr/share/fonts -iname "*$name*" | grep . ;;
  esac >/dev/null 2>&1
}

manager=
for candidate in apt-get dnf pacman brew; do
  if [ -z "$manager" ] && command -v $candidate >/dev/null; then manager=$candidate; fi
done

missing=()
while read -r group check for_apt for_dnf for_pacman for_brew; do
  [[ -n $group && " $* " == *" $group "* ]] || continue
  case ${manager:-$(uname)} in
    dnf) packages=$for_dnf ;;
    pacman) packages=$for_pacman ;;
    brew | Darwin) packages=$for_brew ;;
    *) packages=$for_apt ;;
  esac
  if [ "$packages" != - ] && ! present "$check"; then
    IFS=, read -ra names <<<"$packages"
    missing+=("${names[@]}")
  fi
done <<<"$NEEDS"
[ ${#missing[@]} -gt 0 ] || exit 0

give_up() {
  echo "$1 Install these packages, then run make again: ${missing[*]}" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    give_up "Installing needs root, and there is no sudo."
  fi
}

[ -n "$manager" ] || give_up "No known package manager was found."
echo "Installing missing system packages with $manager: ${missing[*]}"
case $manager in
  apt-get) as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ;;
  dnf) as_root dnf install -y "${missing[@]}" ;;
  pacman) as_root pacman -S --needed --noconfirm "${missing[@]}" ;;
  brew) brew install "${missing[@]}" ;;
esac || give_up "That failed."
