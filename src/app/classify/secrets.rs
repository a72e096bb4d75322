//! Commands and files whose output is plainly secret.

use super::invocation::{Invocation, lists};
use super::tools::prints_files;

const SECRET_NAMES: &str = ".env .envrc .netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd .vault-token \
    credentials credentials.json credentials.toml .credentials.json secrets.json secrets.yaml secrets.yml \
    secrets.toml id_rsa id_dsa id_ecdsa id_ed25519 kubeconfig";
const SECRET_EXTENSIONS: &str = "env pem key p8 p12 pfx ppk jks keystore tfvars tfstate";
const SECRET_PATHS: &[&str] =
    &[".kube/config", ".docker/config.json", "gh/hosts.yml", "/etc/shadow", "/environ"];
/// `.env.example` is made to be shared.
const SHARED_EXTENSIONS: &str = "example sample template dist pub";

/// A program, and operands that together ask it for a secret.
const SECRET_REQUESTS: &[(&str, &[&str])] = &[
    ("gh", &["auth", "token"]),
    ("kubectl", &["get", "secret"]),
    ("kubectl", &["get", "secrets"]),
    ("kubectl", &["config", "view"]),
    ("aws", &["get-secret-value"]),
    ("aws", &["export-credentials"]),
    ("gcloud", &["secrets", "access"]),
    ("gcloud", &["print-access-token"]),
    ("vault", &["read"]),
    ("vault", &["kv", "get"]),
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
        program => SECRET_REQUESTS
            .iter()
            .any(|(tool, words)| *tool == program && words.iter().all(|word| invocation.has_any(word))),
    }
}
