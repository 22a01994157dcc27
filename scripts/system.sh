# shellcheck shell=sh
# Talking to the user, and installing with the machine's package managers.

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
on_terminal() { [ -t 0 ] && [ -z "${CI:-}" ]; }

# Succeeds on a yes, or when there is nobody to ask.
agreed() {
    on_terminal || return 0
    printf '%s [Y/n] ' "$1" >&2
    read -r answer || return 1
    case $answer in "" | [Yy]* | ｙ* | Ｙ* | 是* | 好*) ;; *) return 1 ;; esac
}

first_of() {
    for candidate; do has "$candidate" && echo "$candidate" && return; done
    return 1
}

package_manager() { first_of apt-get dnf pacman brew; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif ! has sudo; then
        return 1
    elif on_terminal; then
        sudo "$@"
    else
        sudo -n "$@"
    fi
}

# package_name APT DNF PACMAN BREW: the one of these names that this machine uses.
package_name() {
    case $(package_manager) in
    dnf) echo "$2" ;;
    pacman) echo "$3" ;;
    brew) echo "$4" ;;
    *) echo "$1" ;;
    esac
}

install_command() {
    case $(package_manager) in
    dnf) echo "dnf install -y $1" ;;
    pacman) echo "pacman -S --needed --noconfirm $1" ;;
    brew) echo "brew install $1" ;;
    *) echo "apt-get install -y --no-install-recommends $1" ;;
    esac
}

# What the user would type to install a package.
by_hand() {
    [ "$(package_manager)" = brew ] || [ "$(id -u)" = 0 ] || printf 'sudo '
    install_command "$1"
}

# system_install WHAT PACKAGE
system_install() {
    manager=$(package_manager) || return 1
    agreed "Lingxi needs $1. Run \`$(by_hand "$2")\`?" || return 1
    say "Installing $2..."
    # shellcheck disable=SC2046,SC2091  # The command must split into words.
    case $manager in
    brew) $(install_command "$2") ;;
    apt-get)
        # One broken source fails the update, though the package may be there.
        [ -n "${apt_updated:-}" ] || as_root apt-get update -qq || true
        apt_updated=yes
        as_root env DEBIAN_FRONTEND=noninteractive $(install_command "$2") -qq
        ;;
    *) as_root $(install_command "$2") ;;
    esac
}

# conda_install WHAT PACKAGE: into .venv/conda/PACKAGE, which needs no root.
conda_install() {
    conda=$(first_of micromamba mamba conda) || return 1
    agreed "Lingxi needs $1. Fetch $2 from conda-forge into .venv?" || return 1
    say "Fetching $2 from conda-forge..."
    "$conda" create -q -y -p "$PWD/.venv/conda/$2" --override-channels -c conda-forge "$2"
}
