# shellcheck shell=sh
# install_dependencies FOLDER [NPM_FLAG...]: runs npm ci there, unless its lock file has been installed already.
install_dependencies() (
  cd "$1" || exit
  shift
  cmp -s package-lock.json node_modules/.installed-lock && exit
  echo "Installing the dependencies of $PWD" >&2
  # An outer `npm pack` or `npm install` hands its own flags down through these.
  unset npm_config_global npm_config_dry_run npm_config_prefix npm_config_local_prefix
  npm ci --include=dev --no-audit --no-fund --loglevel=error "$@" >&2 && cp package-lock.json node_modules/.installed-lock
)
