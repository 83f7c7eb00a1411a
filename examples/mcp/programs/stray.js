/* global files */
// Each path starts with the folder's name, and one of them climbs out of it.
const texts = [];
for (const name of ["garden.txt", "../private/diary.txt"])
  texts.push((await files.read_text_file({ path: `notes/${name}` })).content);
return texts;
