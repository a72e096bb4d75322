use proptest::prelude::*;

use super::*;

#[track_caller]
fn check(holds: fn(&Class) -> bool, yes: &[&str], no: &[&str]) {
    for (lines, expected) in [(yes, true), (no, false)] {
        for line in lines {
            assert_eq!(holds(&Class::of_command_line(line)), expected, "{line}");
        }
    }
}

#[test]
fn labels_see_through_launchers_and_hold_no_argument() {
    for (line, label) in [
        ("env A=1 git -C ../w commit -m secret", "git commit"),
        ("sudo -u root time command /usr/bin/cargo +nightly test hidden", "cargo test"),
        ("TOKEN=$(cat a b) timeout -s KILL 5 uv run --with x python3.12 -m pytest -k secret", "pytest"),
        ("npx -y jest@29 a.test.js", "jest"),
        ("cd 'my dir' && echo go; npm run private-script 2>&1 | tail", "npm run"),
        ("git status; cargo build", "cargo build"),
        ("bash -lc 'cd x && go test ./...'", "go test"),
        ("git my-secret-alias", "git"),
        ("make -C secret V=1 deploy-customer", "make"),
        ("cat > notes <<'END'\ncargo test\nEND\n", "cat"),
        ("# make\nfor f in a b; do ruff $f; done", "ruff"),
        ("\"$HIDDEN tool\" x", "other"),
        ("keys=(hidden too); curl x", "curl"),
        ("cd x", "cd"),
        ("", ""),
    ] {
        assert_eq!(Class::of_command_line(line).label, label, "{line}");
    }
    assert_eq!(Class::of_argv(&["git", "-c", "a=b; env", "log"]).label, "git log");
}

#[test]
fn the_value_of_an_unknown_option_is_never_the_label() {
    for (line, label) in [
        ("npx --otp SECRET foo", "npx"),
        ("npx --registry https://h/SECRET foo", "npx"),
        ("npx --odd foo SECRET", "npx"),
        ("npx --odd foo time SECRET", "npx"),
        ("npx --loglevel error jest", "jest"),
        ("npx --otp=SECRET -y foo", "foo"),
        ("uv run --extra-index-url https://h/SECRET pytest", "pytest"),
        ("uv run --no-group test --no-dev pytest", "pytest"),
        ("sudo -Eu SECRET foo", "sudo"),
        ("env --argv0 SECRET foo", "env"),
        ("env log.dir=/SECRET foo", "foo"),
        ("time -ao SECRET foo", "time"),
        ("timeout -vk 1 5 foo", "timeout"),
        ("poetry run -C SECRET foo", "poetry"),
        ("kubectl exec --context a SECRET -- foo", "kubectl"),
        ("pnpm --filter SECRET test", "pnpm test"),
    ] {
        assert_eq!(Class::of_command_line(line).label, label, "{line}");
    }
    assert!(!Class::of_command_line("env --argv0 a foo").secret);
}

#[test]
fn wrappers_shrink_only_routine_work() {
    let routine = [
        "cargo test",
        "cargo nextest run",
        "npm ci",
        "npm run test:unit",
        "yarn",
        "pytest -x tests",
        "make -j 8",
        "make CC=cc test",
        "uv pip install x",
        "python -m pytest",
        "npx vitest run",
        "docker compose build",
        "./gradlew clean build",
        "cd x && go test ./...",
        "cargo +nightly clippy --all-targets -p app -- -D warnings",
        "cargo test -j4 parser -- --nocapture",
        "go test -race -count=1 -run Parse ./...",
        "npm run build -w app",
        "npm test -- -t name --coverage",
        "pytest -xvk slow -rs --cov=app --tb short",
        "make -kj8 -C src clean all",
        "mvn -B -DskipTests -pl core clean install",
        "gradle :app:test --tests Parser",
        "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release",
        "tox -e py311",
        "docker build -t app .",
        "zig build",
    ];
    let other = [
        "cargo run",
        "cargo metadata",
        "cargo build --message-format=json",
        "cargo test -- --list",
        "npm init",
        "npm run dev",
        "npm run test:watch",
        "npm test -- --watch",
        "pytest --pdb",
        "tsc -w",
        "vitest",
        "make menuconfig",
        "make build run",
        "mvn compile quarkus:dev",
        "uv pip freeze",
        "python app.py",
        "git diff",
        "go test -json",
        "cargo test | grep ok",
        "docker exec -it box make",
        "command -v make",
        "pnpm update -i",
        "pnpm build -w",
        "jest --init",
        "mocha -w",
        "mocha --reporter json",
        "npm run build -- -w",
        "go test -fuzz Parse",
        "go build -o /dev/stdout",
        "mvn clean dependency:tree",
        "make -pn",
        "make -j run",
        "make all print-version",
        "tox list",
        "docker build -o- .",
        "cargo nextest list",
        "zig build run",
        "pytest --option-of-a-plugin",
    ];
    check(|class| class.shrinks, &routine, &other);
    let unfit =
        ["cargo run", "git commit", "mytool --watch", "python", "tail -f log", "printenv", "headroom show"];
    check(|class| class.shrinks_when_named, &["mytool x", "git log", "cargo test", "python app.py"], &unfit);
}

#[test]
fn secrets_are_recognised() {
    let secret = [
        "env",
        "sudo env -0 | sort",
        "printenv PATH",
        "export -p",
        "set",
        "cd app; cat .env.local",
        "cat < prod.env",
        "head ~/.ssh/id_work",
        "grep KEY .env",
        "docker exec box env",
        "sh -c 'ls; cat tls.key'",
        "gh auth token",
        "git show HEAD:.env",
        "cat /proc/1/environ",
        "kubectl get secret/db -o yaml",
        "kubectl -n prod get configmaps,secrets",
        "sops -d prod.yaml",
        "terraform output -json",
        "heroku config -a shop",
        "docker compose -f a.yml config",
        "aws ssm get-parameter --name db --with-decryption",
        "op read op://dev/db/password",
    ];
    let harmless = [
        "env A=1 make",
        "set -e; make",
        "export A=1",
        "cat .env.example",
        "cat ~/.ssh/id_rsa.pub",
        "source .env && make",
        "grep process.env src",
        "jq .key data.json",
        "cat log > out.key",
        "cat src/env.rs",
        "echo env",
        "kubectl get pods/secret-sync",
        "terraform plan",
        "heroku logs",
        "docker compose build",
    ];
    check(|class| class.secret, &secret, &harmless);
}

#[test]
fn secrets_are_recognised_at_one_remove() {
    let secret = [
        "docker compose exec web env",
        "docker compose -f a.yml exec -T web cat .env",
        "docker-compose exec web printenv",
        "docker run --rm -v a:/a --name n --network host --init img env",
        "kubectl -n prod exec pod -- env",
        "ssh h cat .env",
        "ssh -p 22 h 'cd app && env | sort'",
        r#"echo "$(cat .env)""#,
        "echo `printenv`",
        "printf %s $(<.env)",
        "for f in .env*; do cat $f; done",
        r#"f=app/.env; grep KEY "${f}""#,
    ];
    let harmless = [
        "docker run --env-file .env img make",
        "docker compose exec web env A=1 make",
        "ssh -i a.pem h make",
        "export $(cat .env | xargs) && make",
        "echo 'set up (env)' $(date); make",
        "for f in .env*; do source $f; done; cat log",
    ];
    check(|class| class.secret, &secret, &harmless);
    assert_eq!(Class::of_command_line("docker run img SECRET").label, "docker run");
}

#[test]
fn our_own_output_and_chosen_ranges_are_recognised() {
    let ours = [
        "headroom show 0123456789ab | grep x",
        "cd x && make 2>&1 |\n headroom",
        "~/bin/headroom run -- make",
    ];
    check(|class| class.is_headroom, &ours, &["echo headroom", "headroom stats; make", "cd headroom"]);
    let ranges = [
        "sed -n 10,50p a.rs",
        "cd x && tail -n 80 log",
        "head a; echo ---; head b",
        "nl -ba a | sed -n '1,9p'",
        "cat a | head -300",
        "awk 'NR>=3 && NR <= 9' a",
    ];
    check(
        |class| class.chosen_range,
        &ranges,
        &["make | tail -500", "sed s/a/b/ a", "head a; make", "tail -n +1 a", "cat a"],
    );
}

#[test]
fn a_range_passes_when_joined_to_anything_but_a_log() {
    let whole = [
        "git status --short && headroom show 0123456789ab 1-300",
        "headroom show 0123456789ab; ./status.sh",
        "wc -l log && sed -n 1,300p log",
        "bash -lc 'git log | head -3; rg -n x a; tail -200 a'",
    ];
    let shrunk = [
        "cargo test | tail -300",
        "sed -n 1,5p f; cargo build",
        "head -5 f; ./suite.sh",
        "headroom show 0123456789ab 1-3; cargo test 2>&1 | cat",
        "wc -l log; cat log",
    ];
    check(Class::passes_whole, &whole, &shrunk);
}

#[test]
fn a_huge_script_is_classified_by_its_start() {
    assert_eq!(Class::of_command_line(&"make; ".repeat(100_000)).label, "make");
    assert_eq!(shell::split(&"make; ".repeat(100_000)).len(), 20_000);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_line_gets_a_short_plain_label(line in r#"(env |sh -c |uv run |timeout |git |-C |[-'"`$()<>|&;#=@/\\\n é]|x){0,40}"#) {
        let label = Class::of_command_line(&line).label;
        prop_assert!(label.len() < 48 && label.is_ascii());
    }
}
