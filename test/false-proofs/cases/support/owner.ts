export let owner = "boss@corp.example";
