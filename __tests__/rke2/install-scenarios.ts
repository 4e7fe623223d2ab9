import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { tool } from "../sandbox/index.js";
import { parse } from "yaml";
import { AGENT_CONFIG, AWKWARD, CA, REGISTRIES } from "./air-gapped.js";
import { useWorlds, type Deployment } from "./deployment.js";
import type { Machine, MachineOptions } from "./world/machine.js";
import { allows, type Pool } from "./world/pool.js";
import { cloudConfigOf, filesOf, partsOf } from "./world/user-data.js";

const hasCloudInit = process.env.CI === "true" || spawnSync("cloud-init", ["--version"]).status === 0;
const MANIFEST = "/var/lib/rancher/rke2/server/manifests/aws-cloud-controller-manager.yaml";

const system = (id: string, like: string, version: string): string =>
  `NAME="x"\nID="${id}"\nID_LIKE="${like}"\nVERSION_ID="${version}"\n`;

export function describeInstall(deployment: Deployment): void {
  const pools = (): Pool[] =>
    [deployment.quickstart, deployment.cloudEnabled, deployment.airGapped].flatMap(({ servers, agents }) => [
      servers,
      agents,
    ]);

  describe("the user data", () => {
    const newWorld = useWorlds(deployment);

    test("has the four scripts in order, fits in 16 KB, and holds no secret", async () => {
      const world = await newWorld(deployment.airGapped);
      const agentToken = (await world.account.get(`${world.bucket}/agent-token`))!;
      for (const { userData } of pools()) {
        const names = partsOf(userData).map(({ filename }) => filename);
        expect(names.slice(-4)).toEqual(["00_pre.sh", "10_download.sh", "20_rke2.sh", "99_post.sh"]);
        expect(Buffer.from(userData, "base64").length).toBeLessThan(16384);
        expect(gunzipSync(Buffer.from(userData, "base64")).every((byte) => byte < 128)).toBe(true);
        expect(JSON.stringify(filesOf(userData))).not.toMatch(
          new RegExp(`the-old-token|${agentToken}|\\{s\\}word`),
        );
      }
    });

    test("passes shellcheck", async () => {
      const cwd = join(__dirname, "../../src/rke2/scripts");
      const args = ["--external-sources", ...readdirSync(cwd).filter((name) => name.endsWith(".sh"))];
      const { stdout } = await deployment.account.sandbox.run(tool("shellcheck"), args, {
        cwd,
        allowFailure: true,
      });
      expect(stdout).toBe("");
    });

    test.skipIf(!hasCloudInit)("passes cloud-init's schema check, which refuses a wrong one", async () => {
      const machine = await (await newWorld()).launch();
      const check = async (text: string): Promise<number> => {
        machine.write("/check.yaml", text);
        const args = ["schema", "--config-file", join(machine.root, "check.yaml")];
        return (await deployment.account.sandbox.run("cloud-init", args, { allowFailure: true })).code;
      };
      const configs = [
        deployment.quickstart.agents,
        deployment.cloudEnabled.servers,
        deployment.airGapped.servers,
      ]
        .flatMap(({ userData }) => partsOf(userData))
        .filter(({ contentType }) => contentType === "text/cloud-config");
      expect(configs).toHaveLength(4);
      for (const { body } of configs) expect(await check(body)).toBe(0);
      expect(await check(configs[0].body.replace('"path"', '"paht"'))).not.toBe(0);
    });

    test("gives agents no access to the servers' token, the kubeconfig or the record", async () => {
      const { bucket } = await newWorld();
      const may = (action: string, key: string): boolean =>
        allows(deployment.quickstart.agents.statements, action, `arn:aws:s3:::${bucket}/${key}`);
      expect(may("s3:GetObject", "agent-token")).toBe(true);
      expect([may("s3:GetObject", "token"), may("s3:GetObject", "rke2.yaml")]).toEqual([false, false]);
      expect(may("s3:PutObject", "election.json")).toBe(false);
    });

    test("sets up an air-gapped server and agent, with the user's text unchanged", async () => {
      const world = await newWorld(deployment.airGapped);
      const server = await world.launch({ system: system("rocky", "rhel centos fedora", "9.5") });
      const agent = await world.launch(
        { system: system("ubuntu", "debian", "24.04") },
        deployment.airGapped.agents,
      );
      expect([await server.boot(), await agent.boot()]).toEqual([true, true]);

      expect(server.read("/pre.txt")).toBe(`${AWKWARD}\n`);
      expect(server.read("/post.txt")).toBe(`${server.root}/etc/rancher/rke2/rke2.yaml\n${AWKWARD}\n`);
      expect(server.log).toContain("[INFO] server true");
      expect(server.config()).toMatchObject({
        "tls-san": ["k8s.example.com", world.serverHost],
        "kube-proxy-arg": [AWKWARD],
        "node-label": ["team=a", `rke2-instance-id=${server.id}`],
        "kubelet-arg": [`$${AWKWARD}`, `provider-id=aws:///eu-west-1a/${server.id}`],
        "node-name": `${server.hostname}.eu-west-1.compute.internal`,
        "disable-cloud-controller": true,
        "etcd-s3-bucket": world.snapshotBucket,
        "etcd-s3-folder": expect.stringMatching(/\/generation-1$/),
        "etcd-s3-endpoint": "s3.eu-west-1.amazonaws.com",
        debug: true,
      });
      expect(agent.read("/etc/rancher/rke2/config.yaml")).toBe(AGENT_CONFIG);
      expect(parse(partsOf(world.servers.userData)[0].body).write_files[0].content).toBe(AWKWARD);
      expect(cloudConfigOf(world.servers.userData).ssh_authorized_keys).toEqual([
        "ssh-ed25519 AAAAC3 josé@example.com",
      ]);

      for (const [machine, role] of [
        [server, "server"],
        [agent, "agent"],
      ] as const) {
        expect(machine.config()).toMatchObject({ profile: "cis", "cloud-provider-name": "external" });
        expect(parse(machine.read("/etc/rancher/rke2/registries.yaml")!)).toEqual(REGISTRIES);
        expect(machine.read(`/etc/default/rke2-${role}`)).toMatch(
          /HTTPS_PROXY=http:.*\nHTTP_PROXY=http:.*\nNO_PROXY=.*,\.example\.com\n/,
        );
        expect(machine.read("/etc/sysctl.d/60-rke2-cis.conf")).toBe("kernel.panic=10\n");
        expect(installed(machine)).toBe(`${role} tar v1.35.7+rke2r1 https://mirror.example.com/rke2`);
        expect(statSync(join(machine.root, "etc/rancher/rke2/token")).mode & 0o777).toBe(0o600);
      }
      expect(server.commands).toContain("useradd -r -M -U -s /sbin/nologin etcd");
      expect(server.read("/etc/pki/ca-trust/source/anchors/rke2-bootstrap.crt")).toBe(CA);
      expect(agent.read("/usr/local/share/ca-certificates/rke2-bootstrap.crt")).toBe(CA);
      expect(new Set(world.downloads)).toEqual(new Set(["mirror.example.com/install.sh"]));

      const { spec } = parse(server.read(MANIFEST)!);
      expect(spec).toMatchObject({
        chart: "oci://registry.example.com/charts/aws-cloud-controller-manager",
        repoCA: CA,
      });
      expect(parse(spec.valuesContent).image).toEqual({
        repository: "registry.example.com/ccm",
        tag: "v1.35.0",
      });
      const hash = createHash("sha256").update("the-old-token").digest("hex").slice(0, 12);
      const backup = `${world.snapshotBucket}/${world.snapshotFolder.split("/")[0]}/tokens/${hash}`;
      expect(await world.account.get(backup)).toBe("the-old-token");
    });

    test("installs the cloud controller in rke2-cloud-enabled", async () => {
      const world = await newWorld(deployment.cloudEnabled);
      const server = await world.launch();
      expect(await server.boot()).toBe(true);
      const { kind, spec } = parse(server.read(MANIFEST)!);
      expect([kind, spec.bootstrap, spec.repoCA]).toEqual(["HelmChart", true, undefined]);
      expect(parse(spec.valuesContent)).toMatchObject({
        hostNetworking: true,
        nodeSelector: { "node-role.kubernetes.io/control-plane": "true" },
        args: expect.arrayContaining([
          "--configure-cloud-routes=false",
          expect.stringMatching(/=cloud-enabled-\w{3}$/),
        ]),
      });
    });
  });

  describe("the download", () => {
    const newWorld = useWorlds(deployment);
    const BARE: MachineOptions = { programs: [], awsVersion: "2.30.0", lastScript: "10_download.sh" };

    test.each([
      ["rhel", "fedora", "8.10", "x86_64", "yum install -y unzip", "rpm"],
      ["rhel", "centos fedora", "10.0", "aarch64", "yum install -y kernel-modules-extra-6.12", "rpm"],
      ["almalinux", "rhel centos fedora", "9.5", "x86_64", "yum install -y iptables", "rpm"],
      ["ol", "fedora", "9.5", "x86_64", "yum install -y unzip", "rpm"],
      ["ubuntu", "debian", "24.04", "aarch64", "apt-get install -qy unzip", "tar"],
      ["amzn", "centos rhel fedora", "2", "x86_64", "yum install -y unzip", "tar"],
      ["sles", "suse", "15.6", "x86_64", "zypper --non-interactive install unzip", "tar"],
      ["sles", "suse", "16.0", "x86_64", "zypper --non-interactive install unzip", "rpm"],
    ])("works on %s (like %s) %s, %s", async (id, like, version, architecture, command, method) => {
      const world = await newWorld();
      world.failingDownloads = 2;
      const machine = await world.launch({ ...BARE, system: system(id, like, version), architecture });
      expect(await machine.boot()).toBe(true);
      expect(machine.commands).toContain(command);
      expect(installed(machine)).toBe(`server ${method} v1.35.7+rke2r1`);
      expect(world.downloads.slice(2)).toEqual([
        `awscli.amazonaws.com/awscli-exe-linux-${architecture}.zip`,
        "get.rke2.io",
      ]);
    });

    test("takes unzip and the AWS CLI from mirrors", async () => {
      const world = await newWorld(deployment.airGapped);
      const machine = await world.launch({
        ...BARE,
        settings: { UNZIP_RPM_URL: "https://mirror.example.com/u.rpm" },
      });
      expect(await machine.boot()).toBe(true);
      expect(world.downloads.map((url) => url.split("/")[1])).toEqual([
        "u.rpm",
        "aws.zip?a=$b&c",
        "install.sh",
      ]);
    });

    test("is skipped on an image that has everything, whatever its system", async () => {
      const world = await newWorld();
      const image = { programs: ["aws", "rke2"], awsVersion: "1.36.10", system: system("arch", "", "1") };
      expect(await (await world.launch({ ...BARE, ...image, settings: { DOWNLOAD: "false" } })).boot()).toBe(
        true,
      );
      expect(world.downloads).toEqual([]);
    });

    const baked = (awsVersion: string, programs = ["aws", "rke2"]): MachineOptions => {
      return { programs, awsVersion, settings: { DOWNLOAD: "false" } };
    };
    test.each<[string, MachineOptions, RegExp]>([
      ["an unknown system", { system: system("arch", "", "1") }, /Unknown system: arch 1/],
      ["an unknown processor", { architecture: "s390x" }, /does not run on s390x/],
      ["an old AWS CLI 2", baked("2.22.5"), /older than 2.22.6/],
      ["an old AWS CLI 1", baked("1.36.9"), /older than 2.22.6 \(or 1.36.10\)/],
      ["an old AWS CLI from a mirror", { programs: [], awsVersion: "2.9.0" }, /from awscliUrl is older/],
      ["an image without RKE2", baked("2.22.6", ["aws"]), /rke2 is not installed/],
    ])("%s stops the node before it calls AWS", async (_name, options, message) => {
      const world = await newWorld();
      const machine = await world.launch(options);
      expect(await machine.boot()).toBe(false);
      expect(machine.log).toMatch(message);
      expect(machine.log).toContain("20_rke2 does not run, because 10_download did not finish");
      expect(world.aws.calls).toEqual([]);
    });

    test("gives up on a mirror that stays down, and never begins after a failed preUserdata", async () => {
      const world = await newWorld();
      world.failingDownloads = Infinity;
      const [cutOff, failed] = [await world.launch(BARE), await world.launch(BARE)];
      failed.write("/etc/rke2-bootstrap/preUserdata", "exit 3");
      expect([await cutOff.boot(), await failed.boot()]).toEqual([false, false]);
      expect(cutOff.log).toMatch(/Gave up after waiting 300 seconds. This failed: curl/);
      expect(failed.log).toMatch(/preUserdata ended with status 3.*10_download does not run/s);
    });
  });
}

/** What RKE2's installer was asked for. */
function installed({ commands }: Machine): string | undefined {
  return commands.map((line) => /^systemctl installed rke2 (.*)/.exec(line)?.[1].trim()).find(Boolean);
}
