# Shell functions that install what a script needs. The caller sets `root` to the checkout.

need_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "note: this is not Debian, so install the equivalents of these yourself: ${missing[*]}" >&2
        return 0
    fi
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_extension_tools() {
    command -v npm >/dev/null || need_packages nodejs npm
    local folder=$root/ide/vscode
    [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
        (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}
