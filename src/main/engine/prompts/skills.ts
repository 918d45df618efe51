import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { bullets, paragraphs } from '../../../core/formats/markdown';
import { chooseSkills, parseSkill, type Skill } from '../../../core/formats/skill';
import { LIMITS } from '../../../core/limits';
import { messageOf } from '../../../core/problem';
import { attempt } from '../../system/attempt';
import { inside, readText } from '../../system/files';
import { appRoot } from '../../system/paths';

const PROJECT_SKILLS = '.claude/skills';
const DESCRIPTION_LENGTH = 300;

export interface SkillShelf {
  skills: Skill[];
  /** Why each of the project's skills that is missing here could not be read. */
  problems: string[];
}

/** Our skills and the project's. One with the name of ours replaces its text and keeps its keywords. */
export function readSkills(project: string): SkillShelf {
  const skills = new Map(filesIn(appRoot, 'resources/skills').map((file) => [file.name, read(appRoot, file)]));
  const problems: string[] = [];
  for (const file of filesIn(project, PROJECT_SKILLS)) {
    try {
      const own = read(project, file);
      const keywords = [...new Set([...(skills.get(file.name)?.keywords ?? [file.name]), ...own.keywords])];
      skills.set(file.name, { ...own, keywords, path: file.path });
    } catch (error) {
      problems.push(`${messageOf(error)} That skill is left out.`);
    }
  }
  return { skills: [...skills.values()], problems };
}

/** The chosen skills in full, and where to find the project's others. */
export function skillsText(skills: Skill[], named: string[], task: string): string {
  const chosen = chooseSkills(skills, named, task);
  const others = skills
    .filter(({ name, path, text }) => path && text && !chosen.some((each) => each.name === name))
    .map(({ path, description }) => `\`${path}\` ${description.slice(0, DESCRIPTION_LENGTH)}`.trim());
  return paragraphs([
    ...chosen.map(({ name, path, text }) => paragraphs([`### ${name}`, path && `From \`${path}\`:`, text])),
    others.length && `### Further skills of this project\n\nRead any that bears on the task.\n\n${bullets(others)}`,
  ]);
}

interface SkillFile {
  name: string;
  path: string;
}

function filesIn(root: string, folder: string): SkillFile[] {
  return namesIn(join(root, folder)).flatMap((name) => {
    const file = namesIn(join(root, folder, name)).find((each) => each.toLowerCase() === 'skill.md');
    return file ? { name: name.toLowerCase(), path: `${folder}/${name}/${file}` } : [];
  });
}

function namesIn(folder: string): string[] {
  // Most projects have no skills, and a stray file among them is not one.
  return attempt(() => readdirSync(folder).sort()) ?? [];
}

function read(root: string, { name, path }: SkillFile): Skill {
  return parseSkill(name, readText(inside(root, path), LIMITS.skillBytes, path));
}
