#!/bin/sh
# Installs those of the named programs that are missing, through apt or Homebrew.
#
#   setup.sh postgres nginx node cc chromium firefox xmllint curl openssl
set -eu

# Succeeds when any argument is a program on PATH, or the path of one.
any() {
	for program; do
		if command -v "$program" >/dev/null; then return 0; fi
	done
	return 1
}

apt='' brew=''
lack() {
	apt="$apt $1" brew="$brew $2"
}

for need; do
	case $need in
	postgres)
		any initdb "${HOTELIERKIT_POSTGRES_BIN:-}/initdb" /usr/lib/postgresql/*/bin/initdb /usr/pgsql-*/bin/initdb \
			/opt/homebrew/opt/postgresql*/bin/initdb /usr/local/opt/postgresql*/bin/initdb \
			/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/initdb || lack postgresql postgresql@17
		;;
	nginx) any nginx /usr/sbin/nginx || lack nginx nginx ;;
	node) any npm || lack 'nodejs npm' node ;;
	cc) any cc gcc clang || lack 'gcc libc6-dev' gcc ;;
	chromium) any "${CHROMIUM:-chromium}" chromium-browser google-chrome || lack chromium chromium ;;
	firefox) any "${FIREFOX:-firefox-esr}" firefox || lack firefox-esr firefox ;;
	xmllint) any xmllint || lack libxml2-utils libxml2 ;;
	curl | openssl) any "$need" || lack "$need" "$need" ;;
	*)
		echo "setup.sh does not know how to install $need." >&2
		exit 2
		;;
	esac
done
if [ -z "$apt" ]; then exit 0; fi

# The package lists are split into words on purpose.
# shellcheck disable=SC2086
if any apt-get; then
	echo "Installing with apt:$apt"
	sudo=sudo
	if [ "$(id -u)" = 0 ]; then sudo=''; fi
	$sudo apt-get update -q
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $apt
elif any brew; then
	echo "Installing with Homebrew:$brew"
	brew install $brew
else
	echo "Neither apt nor Homebrew was found. Install these, and run this again:$apt" >&2
	exit 1
fi
