//! Every credential here is made up, and put together at run time so that no scanner takes it for real.

use bstr::ByteSlice;
use proptest::prelude::*;

use super::*;

fn made_up(length: usize) -> String {
    "q7Zp2Lx9Vb4Nc8Rt".chars().cycle().take(length).collect()
}

fn masked(text: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut text = text.into();
    mask(&mut text);
    text
}

/// `secret` takes the place of each `§` in `form`, and is all that is masked.
#[track_caller]
fn check(form: &str, secret: &str) {
    let expected = form.replace('§', &"*".repeat(secret.len()));
    assert_eq!(masked(form.replace('§', secret)).as_bstr(), expected);
}

#[test]
fn tokens_are_known_by_their_prefix() {
    for form in [
        "ghp_§",
        "remote: github_pat_§.",
        r"line\nnpm_§\n",
        "next%3Dglpat-§&",
        "(sk-ant-§)",
        "sk-§",
        "[sk_live_§]",
        "xoxb-§ AIza§",
        "hvs.§",
        "dp.pt.§",
    ] {
        check(form, &made_up(44));
    }
    check("id AKIA§,", &made_up(16).to_uppercase());
    check("as eyJ§.", &[made_up(17), made_up(60), made_up(43)].join("."));
    check("SG.§", &[made_up(22), made_up(43)].join("."));
}

#[test]
fn passwords_are_known_by_their_name_or_their_url() {
    for form in [
        "DB_PASSWORD=§",
        "export PGPASSWORD='§'\r\n",
        "+ SMTP_PASS=§ ./send",
        "      POSTGRES_PASSWORD: §\n",
        "  password: §\n",
        "  api_key: § # ours\n",
        "[db]\npassword = §\n",
        "User(name=me, password=§, age=3)",
        "login --password § --user me",
        "spring.datasource.password=§\n",
        "DB_PASSWORD_PROD=§\nGITHUB_TOKEN=§\nSECRET_KEY_BASE=§",
        r#"{"user":"me","clientSecret":"§"}"#,
        r#""{\"password\": \"§\"}""#,
        r#"["DB_PASSWORD=§","A=1"]"#,
        r#""A=1\nDB_PASSWORD=§\nB=2""#,
        "Server=db;Pwd=§;Encrypt=true",
        "GET /in?user=me&password=§&next=1",
        "login --password=§ --user me",
        "<password>§</password>",
        "- name: DB_PASSWORD\n  value: §\n",
        r#"<add key="ClearTextPassword" value="§" />"#,
        "'password' => '§',",
        "postgres://me:§@db:5432/app",
        "curl -s -u me:§ https://example.com",
        "curl --user=me:§ https://example.com",
        "DBPASS=§\nPASS=§\nADMIN_PW=§\ndbpass: §\nsmtpPass: '§'",
        "+ mysql -uroot -p§ -P 3306 app && /usr/bin/mysqldump -p'§' app",
        "sshpass -p § ssh -p 2222 host",
        "docker login -u me -p \"§\" example.com",
        "redis-cli -p 6379 -a § ping; sqlcmd -U sa -P §",
        "serve -password=§ -Password='§' -pwd § -v",
        "keytool -storepass § -list",
        r#"["login", "--password", "§"]"#,
        "Step 2/4 : ENV DB_PASSWORD §\n",
        "CREATE USER me WITH PASSWORD '§'; ALTER USER me IDENTIFIED BY '§';",
        "redis://:§@cache, and me@example.com",
    ] {
        for secret in ["swordfish", "topsecret", "hunter2hunter2", "p@ss-W0rd!#", "größe123", &made_up(40)]
        {
            check(form, secret);
        }
    }
    check(r#"PASSPHRASE="§" next"#, r#"two \"odd\" words"#);
}

#[test]
fn values_that_a_machine_made_need_less_of_a_name() {
    for form in [
        "aws_secret_access_key = §\n",
        "//example.com/:_authToken=§",
        r#"{"auths": {"example.com": {"auth": "§"}}}"#,
        "    client-key-data: §",
        "> Authorization: Basic §\r\n",
        "curl -H 'authorization: token §' -H \"X-Api-Key: §\"",
        r#"{"Authorization": "Bearer §"}"#,
        "sent Bearer § twice",
        "machine example.com login me password §",
        "deploy --token § --yes",
        "MAPS_KEY=§ DEVOPS_PAT=§ ldapsearch -w §",
        "npm config set //example.com/:_authToken §",
        "openssl rsa -passin pass:§",
        "Your password is: §",
        "GET https://example.com/a?sv=1&sig=§&sp=r https://example.com/b?X-Amz-Signature=§",
        "DSN=me:§@tcp(db:3306)/app",
        "POST https://hooks.slack.com/services/T01/B02/§ 200",
        "https://§@example.com/a.git",
    ] {
        check(form, &made_up(40));
        check(form, &blake3::hash(form.as_bytes()).to_hex());
    }
    check("postgres://me:§@db/app", &format!("ab/{}", made_up(20)));
    check("< Set-Cookie: §\r\n", &format!("session={}; Path=/", made_up(20)));
}

#[test]
fn private_keys_lose_their_body_however_their_lines_are_joined() {
    let armour = |edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY");
    let key = |lines: [String; 3], joint| {
        format!("{}{joint}{}{joint}{}{joint}next", armour("BEGIN"), lines.join(joint), armour("END"))
    };
    for joint in ["\n", "\r\n", r"\n", r"\r\n", " ", "\n2026-01-01T10:00:00.1234567Z ", "\nkey.pem:7:  "] {
        let lines = [made_up(64), made_up(64), made_up(10) + "=="];
        let stars = lines.clone().map(|line| "*".repeat(line.len()));
        assert_eq!(masked(key(lines, joint)).as_bstr(), key(stars, joint));
    }
    let program = format!("if line == \"{}\" {{\n    return read_the_rest(line);\n}}\n", armour("BEGIN"));
    assert_eq!(masked(&*program).as_bstr(), program);
}

#[test]
fn code_prose_and_hashes_stay() {
    let hash = blake3::hash(b"").to_hex();
    let text = format!("commit {hash}\nsha256:{hash}\ncache_key={hash}\nkey: {hash}\n")
        + r#"
        password = request.form["password"]
        connect(user=user, password=password, token=self.token)
        connect(password=pw)
        def login(password: str, api_key: Optional[str] = None):
        password: string;
        secret: Vec<u8>,
        fn check(password: &str, secret: &Block, pwd: *mut passwd) {
        const MEMFD_SECRET: u32 = 447;
        MasterSecret => 0x0017,
        password: SecretStr
        def load(path, password=None):
        #define CKO_SECRET_KEY 0x00000004UL
        SECRET_KEY = 'AWS_SECRET_NAME'
        let token = lexer.next_token()?;
        if password == other: token = "identifier"
        print("password: " + password + "!")
        getpass("Password: ")
        SECRET_KEY = os.environ.get("SECRET_KEY")
        TOKEN = DEFAULT_TOKEN
        "password": "Password",
        "registry-auth-token": "^5.0.1",
        DB_PASSWORD=${DB_PASSWORD} API_TOKEN=$TOKEN PASSWORD= PASSWORD_FILE=/run/db MAX_TOKEN=4096
        GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
        token: ***
        id-token: write
        Unpacking libsecret-1-0:amd64, then erl_pass:translate/2
        System.Xml, Culture=neutral, PublicKeyToken=b77a5c561934e089
        this.token=null,this.isOpen=!0,this.onopen=function(){}
        PWD=/home/dev/app
        Authorization: Bearer <token>
        SyntaxError: Unexpected token: punctuation
        error: invalid password: it must have 8 characters
        PASS: test_password_reset
        --- PASS: TestA1b2C3d4 pass=1234 BYPASS=everything
        pass: test_case_12
        arguments += ["--password", password]
        Running pass: InstCombinePass on main
        mysql -u root -p app; mysql -p"$PASSWORD" | cp -pr a b; docker run -p 3306:3306 mysql
        docker login -u me --password-stdin && mkdir -p build
        docker://example.com:5000/app@sha256 http://localhost:$PORT/@vite/client
        tests/auth.py::test_token PASSED
        https://example.com:8080/left-pad@1.3.0 ssh://git@example.com postgres://me:${PASSWORD}@db
        npm_config_registry_of_the_workspace_root sk-learn-is-a-library-for-learning
        "#;
    for line in text.lines() {
        assert_eq!(masked(format!("{line}\n")).as_bstr(), format!("{line}\n"));
    }
}

#[test]
fn colours_and_utf16_hide_nothing_and_stay() {
    let form = "\u{feff}\x1b[32mghp_\x1b[m\x1b[K§\x1b[1m§\x1b(B\x1b[m\nDB_\x1b[01;31mPASS\x1b[mWORD=§\n";
    check(form, &made_up(18));
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let form = form.replace("\x1b(B", "");
        let utf16 =
            |secret: &str| form.replace('§', secret).encode_utf16().flat_map(bytes_of).collect::<Vec<_>>();
        assert_eq!(masked(utf16(&made_up(18))), utf16(&"*".repeat(18)));
    }
}

#[test]
fn no_border_of_a_window_or_a_chunk_hides_a_credential() {
    let form = " ghp_§ \x1b[1mDB_PASSWORD\x1b[0m=§ ftp://me:§@host ";
    let [line, expected] = [made_up(36), "*".repeat(36)].map(|secret| form.replace('§', &secret));
    for border in [STEP_BYTES, WINDOW_BYTES - AHEAD_BYTES, WINDOW_BYTES] {
        for start in (border - line.len()..border).step_by(7) {
            let text = [&".".repeat(start), &*line, &".".repeat(2 * AHEAD_BYTES)].concat();
            let mut streamed = Vec::new();
            let mut masker = Masker::new(|masked: &[u8]| std::io::Write::write_all(&mut streamed, masked));
            text.as_bytes().chunks(start / 3).for_each(|chunk| masker.push(chunk).unwrap());
            assert!(masker.finish().unwrap());
            assert_eq!(streamed[start..][..line.len()].as_bstr(), expected);
            assert!(streamed == masked(text));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mask_keeps_every_line_and_offset(
        text in r#"(PASSWORD|pass|mysql|curl| -p| -u|IED BY |&sig=|tcp\(|/|token|Authorization|Cookie|ghp_|eyJ|-BEGIN PRIVATE KEY|://|\x1b\[|[=:@"'\\ .\n\x00é]|[a-zA-Z0-9]{1,40}){0,40}"#
    ) {
        let masked = masked(&*text);
        prop_assert!(text.bytes().zip(masked).all(|(was, is)| was == is || (is == MASK && was >= b' ')));
    }
}
