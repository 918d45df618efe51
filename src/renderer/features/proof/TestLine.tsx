import type { ReactNode } from 'react';
import type { NamedTest } from '../../../core/proof/proof';
import { Output } from '../../ui/Output';
import { FileActions } from '../files/FileActions';
import './Proof.css';

export function TestName({ name, file }: NamedTest): ReactNode {
  return (
    <span className="grow prose">
      {name} {file && !name.includes(file) && <code className="faint">{file}</code>}
      {file && <FileActions path={file} isFromProject />}
    </span>
  );
}

/** A test, a file or a command and, where it is known, how it failed. */
export function TestLine({ test, caption }: { test: NamedTest; caption?: string }): ReactNode {
  return (
    <div className="test-line">
      <TestName {...test} />
      {test.message && caption && <span className="faint">{caption}</span>}
      {test.message && <Output label={`Failure of ${test.name}`}>{test.message}</Output>}
    </div>
  );
}
