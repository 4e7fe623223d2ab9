// API Extractor's report of each entry point. A change to it is a change to what the package promises.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { ENTRY_POINTS } from "./declarations.js";

const OFF = { default: { logLevel: ExtractorLogLevel.None } };

function settings(library: string, entry: string, reportFileName: string): ExtractorConfig {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(library, "package.json"),
    configObject: {
      projectFolder: library,
      mainEntryPointFilePath: join(library, entry),
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          compilerOptions: {
            module: "node16",
            target: "es2022",
            strict: true,
            skipLibCheck: true,
            types: [],
          },
          files: [entry],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName,
        reportFolder: library,
        reportTempFolder: library,
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        tsdocMessageReporting: OFF,
        extractorMessageReporting: {
          ...OFF,
          "ae-forgotten-export": { logLevel: ExtractorLogLevel.Warning, addToApiReportFile: true },
        },
      },
    },
  });
}

/** The text of each report, by its path in the checkout. `library` is a built package. */
export function renderReports(library: string): [path: string, text: string][] {
  const configs = Object.entries(ENTRY_POINTS).map(([name, entry]) =>
    settings(library, entry, `${basename(name)}.api.md`),
  );
  const additionalEntryPoints = configs.map((config) => config.mainEntryPointFilePath);
  const compilerState = CompilerState.create(configs[0]!, { additionalEntryPoints });
  return configs.map((config) => {
    const errors: string[] = [];
    Extractor.invoke(config, {
      compilerState,
      localBuild: true,
      messageCallback(message) {
        message.handled = true;
        if (message.logLevel === ExtractorLogLevel.Error)
          errors.push(message.formatMessageWithLocation(library));
      },
    });
    if (errors.length > 0) throw new Error(errors.join("\n"));
    const { fileName } = config.reportConfigs[0]!;
    const report = readFileSync(join(library, fileName), "utf8");
    // A doc comment is no part of the promise.
    const text = report.replace(/^ *\/\/ (@public|\(undocumented\)).*\n/gm, "");
    return [`__tests__/package/api/${fileName}`, text];
  });
}
