// The A2A agent card, which describes one member as an agent that takes tasks.

import { A2A_PROTOCOL_VERSION, AgentCard } from "@a2a-js/sdk";

/** Anyone may read an agent card, so it says nothing of the member but its name. */
export function agentCard(member: string, origin: string, version: string): AgentCard {
  return AgentCard.fromJSON({
    name: member,
    description:
      `Hands work to ${member}, a member of a shared task list. An answer may come by mail and take hours, ` +
      "so set returnImmediately, and then get the task or subscribe to it.",
    version,
    supportedInterfaces: [
      { url: `${origin}/a2a/${member}`, protocolBinding: "JSONRPC", protocolVersion: A2A_PROTOCOL_VERSION },
    ],
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: false },
    securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer", description: "A member's token" } } },
    securityRequirements: [{ schemes: { token: { list: [] } } }],
    defaultInputModes: ["text/plain", "application/json", "*/*"],
    defaultOutputModes: ["text/plain", "application/json", "*/*"],
    skills: [
      {
        id: "handoff",
        name: "Take a task",
        description:
          "The first line is the title, and the rest is the note. When input is required, a further message hands " +
          'the work back, and one with the metadata {"intray":{"status":"done"}} accepts it.',
        tags: ["handoff", "task", "review"],
        examples: ["Cut a 30-second film\nDone when: it opens in under 5 s"],
      },
    ],
  });
}
