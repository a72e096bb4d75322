//! Commands and files whose output is plainly secret.

use std::collections::BTreeSet;

use super::invocation::Invocation;
use super::launchers::REMOTE_LAUNCHERS;
use super::shell::{self, Pipeline};
use super::tools::prints_files;
use super::words::lists;

const SECRET_NAMES: &str = ".env .envrc .netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd .vault-token \
    credentials credentials.json credentials.toml .credentials.json secrets.json secrets.yaml secrets.yml \
    secrets.toml id_rsa id_dsa id_ecdsa id_ed25519 kubeconfig";
const SECRET_EXTENSIONS: &str = "env pem key p8 p12 pfx ppk jks keystore tfvars tfstate";
const SECRET_PATHS: &[&str] =
    &[".kube/config", ".docker/config.json", "gh/hosts.yml", "/etc/shadow", "/environ"];
/// `.env.example` is made to be shared.
const SHARED_EXTENSIONS: &str = "example sample template dist pub";

/// Programs, and arguments that together ask one of them for a secret. Each is a list of alternatives.
#[rustfmt::skip]
const SECRET_REQUESTS: &[(&str, &[&str])] = &[
    ("gh glab", &["auth", "token --show-token"]),
    ("kubectl oc", &["config", "view"]),
    ("kubectl oc", &["create", "token"]),
    ("helm", &["get", "values manifest all"]),
    ("docker podman", &["compose stack", "config convert"]),
    ("docker-compose podman-compose", &["config convert"]),
    ("terraform tofu terragrunt", &["output"]),
    ("terraform tofu terragrunt", &["show", "-json"]),
    ("terraform tofu terragrunt", &["state", "pull"]),
    ("pulumi", &["--show-secrets"]),
    ("sops age gpg gpg2", &["-d --decrypt decrypt --export-secret-keys"]),
    ("ansible-vault", &["view decrypt"]),
    ("aws", &["get-secret-value batch-get-secret-value export-credentials --with-decryption get-login-password \
        get-session-token assume-role create-access-key get-authorization-token get-token"]),
    ("gcloud", &["secrets", "access"]),
    ("gcloud", &["print-access-token print-identity-token"]),
    ("az", &["get-access-token secret keys appsettings list-keys show-connection-string create-for-rbac"]),
    ("vault bao", &["read unwrap login"]),
    ("vault bao", &["kv token", "get create lookup"]),
    ("heroku", &["config config:get auth:token pg:credentials:url redis:credentials"]),
    ("netlify", &["env:list env:get"]),
    ("railway", &["variables"]),
    ("doppler infisical chamber", &["secrets export read env"]),
    ("op bw", &["read get inject export list"]),
    ("pass gopass", &[]),
    ("security", &["find-generic-password find-internet-password dump-keychain"]),
    ("secret-tool", &["lookup search"]),
    ("git", &["credential", "fill"]),
    ("rails", &["credentials:show"]),
    ("direnv dotenvx", &["export dump get"]),
];

/// Whether the name of `path` says that it holds keys, passwords or tokens.
pub fn is_secret_file(path: &str) -> bool {
    let name = path.rsplit(['/', ':']).next().unwrap_or_default().trim_end_matches('*').to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    !lists(SHARED_EXTENSIONS, extension)
        && (lists(SECRET_NAMES, &name)
            || lists(SECRET_EXTENSIONS, extension)
            || name.starts_with(".env.")
            || (name.starts_with("id_") && path.contains(".ssh/"))
            || SECRET_PATHS.iter().any(|end| path.ends_with(end)))
}

pub fn prints_secrets(invocation: &Invocation) -> bool {
    let names_secret_file = |skipped| invocation.operands().skip(skipped).any(is_secret_file);
    match invocation.program {
        // An `env` that launches something has been seen through by now.
        "env" | "printenv" => true,
        "set" => invocation.arguments.is_empty(),
        "export" | "declare" | "typeset" => invocation.operands().next().is_none(),
        // The first operand is a pattern or a program, such as `.key`.
        "grep" | "egrep" | "rg" | "sed" | "awk" | "jq" | "yq" => names_secret_file(1),
        "git" => invocation.has_any("show diff") && names_secret_file(1),
        program if prints_files(program) => names_secret_file(0),
        "kubectl" | "oc" if invocation.has_any("get extract") && invocation.operands().any(names_secrets) => {
            true
        }
        program => SECRET_REQUESTS
            .iter()
            .any(|(tools, words)| lists(tools, program) && words.iter().all(|word| invocation.has_any(word))),
    }
}

/// As in `secret/db`, `secrets.v1` and `configmaps,secrets`.
fn names_secrets(resources: &str) -> bool {
    resources
        .split(',')
        .any(|resource| lists("secret secrets", resource.split(['/', '.']).next().unwrap_or_default()))
}

/// The scripts whose output `invocation` passes on: on another machine, in a container or by `echo`.
pub fn relayed_scripts(invocation: &Invocation) -> Vec<Vec<Pipeline>> {
    let Invocation { program, arguments, .. } = *invocation;
    if lists("echo printf", program) {
        let scripts = arguments.iter().flat_map(|word| shell::substitutions(word));
        return scripts.map(|script| shell::split(&script)).collect();
    }
    let launchers = REMOTE_LAUNCHERS.iter().filter(|launcher| launcher.is_named(program));
    let commands =
        launchers.flat_map(|launcher| launcher.starts(arguments).indexes).map(|start| &arguments[start..]);
    // ssh joins its words, and hands them to a shell.
    commands
        .map(
            |words| {
                if program == "ssh" { shell::split(&words.join(" ")) } else { vec![vec![words.to_vec()]] }
            },
        )
        .collect()
}

/// Whether a secret file is printed by way of a variable, as in `for f in .env*; do cat $f; done`.
pub fn prints_secret_variable(pipelines: &[Pipeline]) -> bool {
    // At most one name for each word of the script.
    let mut holders = BTreeSet::new();
    pipelines.iter().flatten().any(|words| {
        let assignments = words.iter().filter_map(|word| word.split_once('='));
        holders.extend(assignments.filter(|(_, value)| is_secret_file(value)).map(|(name, _)| name));
        if let Some(Invocation { program: "for", arguments: [name, items @ ..], .. }) =
            Invocation::find(words)
            && items.iter().any(|item| is_secret_file(item))
        {
            holders.insert(name);
        }
        let is_holder = |word: &String| {
            word.rsplit_once('$').is_some_and(|(_, name)| holders.contains(name.trim_matches(['{', '}'])))
        };
        words.iter().any(is_holder) && {
            let expanded: Vec<_> =
                words.iter().map(|word| if is_holder(word) { ".env" } else { word }.to_owned()).collect();
            Invocation::find(&expanded).is_some_and(|invocation| prints_secrets(&invocation))
        }
    })
}
