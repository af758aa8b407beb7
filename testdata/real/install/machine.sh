#!/bin/sh
# Builds this machine's packages and a git repository of the tree, and runs a test program where it
# may install them: over copies of /usr, /etc and /var, in namespaces whose mounts and processes end with it.
# usage: machine.sh PROGRAM [ARG…], as root, from the top of the tree.
set -eu
umask 022

if [ -z "${KUMI_TEST_MACHINE-}" ]; then
	KUMI_TEST_MACHINE=$(mktemp -d /tmp/kumi-install.XXXXXX)
	export KUMI_TEST_MACHINE
	trap 'rm -rf "$KUMI_TEST_MACHINE"' EXIT
	trap 'exit 130' INT TERM HUP
	unshare --mount --pid --fork --kill-child --mount-proc sh "$0" "$@"
	exit
fi
machine=$KUMI_TEST_MACHINE
chmod 755 "$machine"
mkdir "$machine/source" "$machine/tools" "$machine/work" "$machine/goroot" "$machine/modules" "$machine/cache"

# As if from an earlier run for another platform.
mkdir "$machine/the packages"
(cd "$machine/the packages" && echo earlier >earlier && sha256sum earlier >SHA256SUMS)
make -s dist DIST="$machine/the packages" PLATFORMS="$(go env GOHOSTOS)/$(go env GOHOSTARCH)"

# The tree as it is, with what is not committed yet.
git ls-files -z --cached --others --exclude-standard | tar --null -T - --ignore-failed-read -cf - | tar -xf - -C "$machine/source"
(
	cd "$machine/source"
	git init -q
	git add .
	git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm tree
	git -c tag.gpgsign=false tag v99.0.0
)
chown -R nobody: "$machine/source"

# Prepares the layer in which changes to a folder end up.
layer() {
	upper=$(mktemp -d "$machine/layer.XXXXXX")/upper
	mkdir "$upper" "$upper.work"
}
cover() { mount -t overlay overlay -o "lowerdir=$1,upperdir=$upper,workdir=$upper.work" "$2"; }

# Go and its caches may be in root's home. A folder has the owner of its upper layer, so nobody can add to the cache's copy.
mount --bind -o ro "$(go env GOROOT)" "$machine/goroot"
mount --bind -o ro "$(go env GOMODCACHE)" "$machine/modules"
layer
for folder in "$(go env GOCACHE)"/??; do mkdir "$upper/${folder##*/}"; done
date +%s >"$upper/trim.txt"
chown -R nobody: "$upper"
cover "$(go env GOCACHE)" "$machine/cache"
for folder in /usr /etc /var; do
	layer
	cover $folder $folder
done

ln -s "$machine/goroot/bin/go" "$machine/tools"
cat >"$machine/tools/as-user" <<END
#!/bin/sh
export GOMODCACHE=$machine/modules GOCACHE=$machine/cache GOPROXY=off GOTOOLCHAIN=local
exec setpriv --reuid=nobody --regid=nogroup --clear-groups "\$@"
END
chmod 755 "$machine/tools/as-user"

# It is also mock-mcp, which nobody must be able to run.
install -m 755 "$1" "$machine/test"
shift
"$machine/test" "$@"
