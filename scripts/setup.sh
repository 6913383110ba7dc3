# What the scripts share. It is sourced from the repository's root.

# Installs those Debian packages that are missing. On other systems, install their like by hand.
install_system_packages() {
    command -v apt-get > /dev/null || return 0
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the test runner that gives each Rust test a time limit, if it is missing.
install_nextest() {
    cargo nextest --version &> /dev/null || cargo install --locked cargo-nextest
}

# Activates .venv, with these packages in it.
enter_python_environment() {
    [[ -d .venv ]] || python3 -m venv .venv
    source .venv/bin/activate
    pip install --quiet --disable-pip-version-check "$@"
}

# Builds the wheel, with these flags for maturin, and installs it in .venv.
install_wheel() {
    rm -rf target/wheels
    maturin build --locked "$@"
    pip install --quiet --disable-pip-version-check --force-reinstall --no-deps target/wheels/*.whl
}
