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

tools=${XDG_CACHE_HOME:-$HOME/.cache}/slanglens-dev

# Installs the packages after $1 in the folder $1 of `tools`.
need_from_conda_forge() {
    [[ ! -d $tools/$1/bin ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "error: this needs micromamba, to install ${*:2} from conda-forge" >&2
        return 1
    fi
    micromamba create -q -y -p "$tools/$1" -c conda-forge "${@:2}" >&2
}

need_emscripten() {
    need_from_conda_forge emscripten emscripten=4.0.9
    PATH=$PATH:$tools/emscripten/bin
    export CCACHE_COMPILERTYPE=clang
}

# Today's SPIRV-Tools and glslang, in the folder `validators`. Debian's predate the newer extensions.
validators=$tools/validators
need_validators() {
    [[ -d $validators/bin ]] ||
        { command -v micromamba >/dev/null && need_from_conda_forge validators spirv-tools glslang; }
}

# Mesa's Vulkan driver for the processor. Debian's hangs on some shaders.
need_lavapipe() {
    local folder=$tools/lavapipe
    [[ -d $folder/share/vulkan ]] || ! command -v micromamba >/dev/null ||
        micromamba create -q -y -p "$folder" -c conda-forge mesa-lavapipe libvulkan-loader >&2
}

# Puts that SPIRV-Tools where the executable in the folder $1 finds it. Without it, the linked one validates.
add_spirv_tools() {
    need_validators || return 0
    install -C -D -t "$1/lib" "$validators/lib/libSPIRV-Tools-shared.so"
}
