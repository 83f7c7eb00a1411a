/* global contracts, files, memory */
const listing = await files.list_directory({ path: "notes" });
const entities = [];
for (const line of listing.content.split("\n")) {
  const name = line.replace("[FILE] ", "");
  const path = `notes/${name}`;
  if (!contracts.isUnder(path, "notes")) continue;
  const note = await files.read_text_file({ path });
  entities.push({ name, entityType: "note", observations: [note.content.trim()] });
}
await memory.create_entities({ entities });
await files.write_file({ path: "digest.md", content: entities.map((each) => `- ${each.observations[0]}\n`).join("") });
return entities.map((each) => each.name);
