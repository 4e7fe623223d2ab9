import type { Reply, Request } from "../http.js";
import { type AwsCall, form } from "./call.js";
import { callersRole } from "./identity.js";
import { IMAGE_ID } from "./public-parameters.js";

/** Gives a reply's text as AWS would give it. */
type Correction = (xml: string, parameters: URLSearchParams) => string;

/** By action: the places where moto differs from AWS enough to fail a plan, or to show a false change in one. */
const CORRECTIONS: Record<string, Correction> = {
  // moto repeats a template's own tags inside its data.
  DescribeLaunchTemplateVersions: (xml) =>
    xml.replace(/<item>\s*<resourceType>launch-template<\/resourceType>.*?<\/tagSet>\s*<\/item>/gs, ""),

  // moto gives every hook a queue and a role of its own invention.
  DescribeLifecycleHooks: (xml) => xml.replace(/<(NotificationTargetARN|RoleARN)>.*?<\/\1>/g, ""),

  // moto has few images, so a search by name that finds none gets a stand-in.
  DescribeImages: (xml, parameters) => {
    if (![...parameters.values()].includes("name")) return xml;
    const image =
      `<imageId>${IMAGE_ID}</imageId><name>stand-in</name><imageState>available</imageState>` +
      "<rootDeviceName>/dev/xvda</rootDeviceName><creationDate>2026-01-01T00:00:00.000Z</creationDate>";
    return xml.replace(
      /<imagesSet>\s*<\/imagesSet>|<imagesSet\s*\/>/,
      `<imagesSet><item>${image}</item></imagesSet>`,
    );
  },
};

export function corrected(call: AwsCall, request: Request, reply: Reply): Reply {
  if (reply.status === 500) return notImplemented(call);
  if (call.action === "GetRole" && reply.status === 404 && form(request).get("RoleName") === call.role) {
    return callersRole(call);
  }
  const correct = CORRECTIONS[call.action];
  return correct ? { status: reply.status, body: correct(String(reply.body), form(request)) } : reply;
}

/** moto answers a call that it lacks with a 500, which a provider would retry for an hour. */
function notImplemented({ service, action }: AwsCall): Reply {
  const message = `The sandbox cannot do ${service} ${action}. See moto_server.log in its folder.`;
  const error = `<Error><Code>NotImplemented</Code><Message>${message}</Message></Error>`;
  return {
    status: 400,
    body: `<Response>${service === "ec2" ? `<Errors>${error}</Errors>` : error}</Response>`,
  };
}
