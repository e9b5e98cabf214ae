#!/bin/sh
# Installs those of the named programs that are missing or too old, through apt or Homebrew.
# If one cannot be had that way, it says what to do and installs nothing.
#
#   setup.sh go postgres patroni pgbouncer nginx postfix node cc chromium firefox webkit xmllint curl openssl wordpress
#   setup.sh --path chromium|firefox    prints the browser that the tests use
set -eu

# Stands before every fixed path, so that a test can lay out another system in a folder.
root=${SETUP_ROOT:-}

# Succeeds when any argument is a program on PATH, or the path of one.
has_any() {
	for program; do
		if command -v "$program" >/dev/null; then return 0; fi
	done
	return 1
}

# Views that obey row-level security came with version 15.
postgres_suits() { [ "${1%%[!0-9]*}" -ge 15 ] 2>/dev/null; }

# It looks where internal/postgres/private does.
has_postgres() {
	if [ -n "${HOTELIERKIT_POSTGRES_BIN:-}" ]; then
		set -- "$HOTELIERKIT_POSTGRES_BIN/initdb"
	else
		set -- "$root"/usr/lib/postgresql/*/bin/initdb "$root"/usr/pgsql-*/bin/initdb \
			"$root"/opt/homebrew/opt/postgresql*/bin/initdb "$root"/usr/local/opt/postgresql*/bin/initdb \
			"$root"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/initdb \
			"$root"/Applications/Postgres.app/Contents/Versions/*/bin/initdb
		IFS=:
		for folder in $PATH; do set -- "$@" "$folder/initdb"; done
		unset IFS
	fi
	for initdb; do
		if [ -x "$initdb" ] && postgres_suits "$("${initdb%/*}/postgres" --version 2>/dev/null | sed 's/.*(PostgreSQL) //')"; then return 0; fi
	done
	return 1
}

# What all the packages in views/package-lock.json accept.
node_suits() {
	echo "${1#v}" | awk -F . '{ exit !($1 + 0 >= 24 || $1 == 22 && $2 >= 13 || $1 == 20 && $2 >= 19) }'
}

# Prints the first argument that is a program. A snap has a /tmp of its own, in which it finds neither the tests'
# profile nor their files, so snaps are passed over, and so are Ubuntu's scripts that start one.
first_browser() {
	for browser; do
		path=$(command -v "$browser") || continue
		case $path in "$root"/snap/*) continue ;; esac
		if head -c 4096 "$path" | grep -q /snap/bin; then continue; fi
		echo "$path"
		return 0
	done
	return 1
}

# Prints the program of the first macOS application that is installed, of those given as NAME/PROGRAM.
first_application() {
	for application; do
		for folder in "$root/Applications" "${HOME:-}/Applications"; do
			if command -v "$folder/${application%/*}.app/Contents/MacOS/${application#*/}"; then return 0; fi
		done
	done
	return 1
}

# Applications come first, since Homebrew can leave a script on PATH for one that has been removed.
find_chromium() {
	if [ -n "${CHROMIUM:-}" ]; then command -v "$CHROMIUM"; return; fi
	first_application 'Google Chrome/Google Chrome' 'Microsoft Edge/Microsoft Edge' Chromium/Chromium ||
		first_browser chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable microsoft-edge
}

find_firefox() {
	if [ -n "${FIREFOX:-}" ]; then command -v "$FIREFOX"; return; fi
	first_application Firefox/firefox || first_browser firefox-esr firefox "$root/opt/firefox/firefox"
}

apt='' brew='' advice=''
add_package() {
	apt="$apt $1" brew="$brew $2"
}

# Notes what the person must do. Each argument is a line.
advise() {
	advice="$advice$(printf '\n\n%s' "$1" && shift && for line; do printf '\n    %s' "$line"; done)"
}

# Adds a package, unless the variable named first is set: then no package would be used.
add_unless_set() {
	if [ -n "$2" ]; then advise "$1 is $2, which is not $3. Correct it, or unset it."; else add_package "$4" "$5"; fi
}

advise_node() {
	advise "The tests need Node.js 20.19, 22.13, or 24 or newer, and $1. Install one in any of these ways, first on PATH:" \
		'from https://nodejs.org/en/download' 'on Ubuntu: sudo snap install node --classic --channel=24' 'on a Mac: brew install node'
}

check() {
	case $1 in
	go)
		# A Go that fetches the module's version by itself passes too.
		said=$(go list -m 2>&1) || advise 'Go 1.26 or newer is needed. Install it from https://go.dev/dl, first on PATH. "go list -m" said:' "$said"
		;;
	postgres)
		has_postgres || add_unless_set HOTELIERKIT_POSTGRES_BIN "${HOTELIERKIT_POSTGRES_BIN:-}" \
			'the folder of the programs of PostgreSQL 15 or newer' postgresql postgresql@17
		;;
	patroni)
		has_any patroni || add_package 'patroni python3-etcd' ''
		has_any etcd || add_package etcd-server etcd
		has_any pgrep || add_package procps ''
		;;
	pgbouncer | nginx) has_any "$1" "$root/usr/sbin/$1" || add_package "$1" "$1" ;;
	# macOS comes with it.
	postfix) has_any "$root/usr/sbin/postfix" || add_package postfix '' ;;
	node)
		if ! has_any node; then
			add_package 'nodejs npm' node
		elif ! node_suits "$(node --version)"; then
			advise_node "$(command -v node) is $(node --version)"
		else
			has_any npm || add_package npm node
		fi
		;;
	cc) has_any cc gcc clang || add_package 'gcc libc6-dev' gcc ;;
	chromium) find_chromium >/dev/null || add_unless_set CHROMIUM "${CHROMIUM:-}" 'a program' chromium homebrew/cask/google-chrome ;;
	firefox) find_firefox >/dev/null || add_unless_set FIREFOX "${FIREFOX:-}" 'a program' firefox-esr homebrew/cask/firefox ;;
	webkit)
		has_any "${WEBKIT_DRIVER:-WebKitWebDriver}" || add_unless_set WEBKIT_DRIVER "${WEBKIT_DRIVER:-}" 'a program' webkit2gtk-driver ''
		has_any "${XVFB:-Xvfb}" || add_unless_set XVFB "${XVFB:-}" 'a program' xvfb ''
		;;
	xmllint) has_any xmllint || add_package libxml2-utils libxml2 ;;
	wordpress)
		[ -d "${WORDPRESS:-$root/usr/share/wordpress}" ] || add_package 'wordpress wordpress-theme-twentytwentythree' ''
		has_any php || add_package 'php-cli php-mysql' ''
		has_any "$root/usr/sbin/mariadbd" || add_package mariadb-server ''
		;;
	curl | openssl) has_any "$1" || add_package "$1" "$1" ;;
	*)
		echo "setup.sh does not know how to install $1." >&2
		exit 2
		;;
	esac
}

stop_if_advised() {
	if [ -n "$advice" ]; then
		printf 'Nothing was installed. Do this first, and then run the same command again.%s\n' "$advice" >&2
		exit 1
	fi
}

# Prints the version that apt would install, if there is one.
candidate() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'; }

# Advises on a package that this distribution lacks, or has too old.
check_candidate() {
	version=$(candidate "$1")
	case $1 in
	postgresql)
		postgres_suits "$version" || advise "PostgreSQL 15 or newer is needed, and apt has ${version:-none}. Take it from the PostgreSQL project's packages:" \
			'sudo apt install postgresql-common' 'sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh' 'sudo apt install postgresql-17'
		;;
	nodejs) node_suits "$version" || advise_node "apt has ${version:-none}" ;;
	chromium)
		[ -n "$version" ] || advise 'The tests need a Chromium, Chrome or Edge that is not a snap. Put the path of one in CHROMIUM, or on amd64 install Chrome:' \
			'wget https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb' 'sudo apt install ./google-chrome-stable_current_amd64.deb'
		;;
	firefox-esr)
		[ -n "$version" ] || advise 'The slow tests need a Firefox that is not a snap. Put the path of one in FIREFOX, or on amd64 unpack one in /opt:' \
			"wget -O firefox.tar.xz 'https://download.mozilla.org/?product=firefox-latest-ssl&os=linux64'" 'sudo tar -xf firefox.tar.xz -C /opt'
		;;
	webkit2gtk-driver)
		[ -n "$version" ] || advise "The slow tests need WebKitGTK's WebKitWebDriver. Put its path in WEBKIT_DRIVER, or try the package's newer name:" \
			'sudo apt install webkitgtk-webdriver'
		;;
	esac
}

# The package lists are split into words on purpose.
# shellcheck disable=SC2086
install_with_apt() {
	sudo=sudo
	if [ "$(id -u)" = 0 ]; then
		sudo=''
	elif ! has_any sudo; then
		for package in $apt; do check_candidate "$package"; done
		advise 'There is no sudo. Run this as root:' "apt-get update && apt-get install --no-install-recommends$apt"
		stop_if_advised
	fi
	echo "Installing with apt:$apt"
	had_apache=$(command -v "$root/usr/sbin/apache2" || true)
	$sudo apt-get update -q
	for package in $apt; do check_candidate "$package"; done
	stop_if_advised
	# The build without a window runs the tests on less CPU, but not every distribution has it.
	if [ -n "$(candidate chromium-headless-shell)" ]; then
		apt=$(echo "$apt" | sed 's/chromium/chromium-headless-shell/')
	fi
	# The tests start a Postfix of their own. Left to its defaults, the package would listen on port 25.
	case $apt in *postfix*) echo 'postfix postfix/main_mailer_type select No configuration' | $sudo debconf-set-selections ;; esac
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $apt
	# These packages start a service, which nothing here uses. Only one that was installed just now is stopped.
	if [ -d "$root/run/systemd/system" ]; then
		for package in $apt; do
			case $package in
			patroni | etcd-server | pgbouncer | mariadb-server) $sudo systemctl disable --now "${package%-server}" ;;
			wordpress) if [ -z "$had_apache" ]; then $sudo systemctl disable --now apache2 || true; fi ;;
			esac
		done
	fi
}

# shellcheck disable=SC2086
install_with_brew() {
	case $apt in *patroni*) advise 'Homebrew has no Patroni. Install it so:' 'brew install pipx' "pipx install 'patroni[etcd,psycopg3]'" ;; esac
	case $apt in *webkit2gtk-driver*)
		advise "The WebKit stories need WebKitGTK's driver, so run them on Linux. Run the other slow browser tests so:" \
			'make setup && npm --prefix views run test:slow -- --grep-invert WebKit'
		;;
	esac
	case $brew in *[!\ ]*) ;; *) advise "Homebrew has none of these, which Debian has:$apt" ;; esac
	stop_if_advised
	echo "Installing with Homebrew:$brew"
	brew install $brew
}

if [ "${1:-}" = --path ]; then
	"find_$2" && exit
	echo "No $2 was found that the tests can use. Run: sh deploy/setup.sh $2" >&2
	exit 1
fi

for need; do check "$need"; done
if [ -z "$apt" ]; then
	stop_if_advised
elif has_any apt-get; then
	install_with_apt
elif has_any brew; then
	install_with_brew
else
	advise "Neither apt nor Homebrew (https://brew.sh) was found. Install Homebrew, or else what Debian calls:$apt"
	stop_if_advised
fi
